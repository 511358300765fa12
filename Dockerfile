# The API and the controller. `make images` builds it.
ARG BASE=node:24-trixie-slim

FROM ${BASE} AS sources
WORKDIR /source
COPY package.json package-lock.json .npmrc LICENSE ./
RUN npm ci --omit=dev --ignore-scripts --no-audit
COPY scripts/images/gather.ts ./
COPY api api
COPY controller controller
COPY core core
COPY crds crds
RUN node --no-warnings gather.ts /gathered 'api/**' 'controller/**' 'core/**' 'crds/*.ts' && chmod -R a+rX /gathered

FROM ${BASE}
COPY scripts/images/install-packages.sh /usr/local/sbin/install-packages
RUN install-packages tini && install -d -o 1000 -g 1000 /var/cache/remold
ENV NODE_ENV=production NODE_COMPILE_CACHE=/var/cache/remold
# Left alone, V8's young generation grows to 128 MB, and malloc keeps an arena for every thread, and freed buffers.
ENV NODE_OPTIONS=--max-semi-space-size=4 MALLOC_ARENA_MAX=2 MALLOC_MMAP_THRESHOLD_=131072
# A lookup of a host's name holds a thread until it ends, and a webhook's name server may be slow.
ENV UV_THREADPOOL_SIZE=64
WORKDIR /app
ENTRYPOINT ["tini", "--"]
CMD ["node", "api/main.ts"]
USER 1000:1000
COPY --from=sources /gathered ./
RUN node compile.js
