#!/bin/sh
exec node /app/converter-image/main.ts "$@"
