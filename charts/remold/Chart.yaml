apiVersion: v2
name: remold
description: A self-hosted file conversion service that runs each conversion in a Job of its own
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: '>=1.29.0-0'
keywords: [conversion, image, video, audio, document, archive]
