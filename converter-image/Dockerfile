# One target for each built-in class. `make images` builds them all.
# Debian's packages come first and sources last, so that a change to the code rebuilds only the last layers.
ARG BASE=node:24-trixie-slim

FROM ${BASE} AS sources
WORKDIR /source
COPY package.json package-lock.json .npmrc LICENSE ./
RUN npm ci --omit=dev --ignore-scripts --no-audit
COPY scripts/images/gather.ts ./
COPY core/worker-protocol.ts core/
COPY core/catalog core/catalog
COPY converter-image converter-image
RUN gather() { node --no-warnings gather.ts "/gathered/$1" 'core/**' 'converter-image/*.ts' "converter-image/$2/**"; } \
  && gather image '{image,pdf}' \
  && gather media media \
  && gather document '{document,pdf}' \
  && gather browser '{browser,document,pdf}' \
  && gather ocr '{ocr,image,document,pdf}' \
  && gather archive archive \
  && chmod -R a+rX /gathered

FROM ${BASE} AS base
COPY scripts/images/install-packages.sh /usr/local/sbin/install-packages
COPY scripts/images/remold-worker.sh /usr/local/bin/remold-worker
RUN install-packages tini && install -d -o 1000 -g 1000 /var/cache/remold
ENV NODE_ENV=production NODE_COMPILE_CACHE=/var/cache/remold LANG=C.UTF-8
WORKDIR /app
ENTRYPOINT ["tini", "--"]

FROM base AS ffmpeg
RUN install-packages ffmpeg

FROM ffmpeg AS media
USER 1000:1000
COPY --from=sources /gathered/media ./
RUN node compile.js

FROM media AS audio
CMD ["remold-worker", "audio"]

FROM media AS video
CMD ["remold-worker", "video"]

# The fonts are for text in SVG and in stamps, which librsvg sets. qpdf finishes a PDF.
FROM ffmpeg AS image
RUN install-packages fontconfig fonts-crosextra-caladea fonts-crosextra-carlito fonts-dejavu-core fonts-liberation \
  fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core libimage-exiftool-perl librsvg2-bin libtiff-tools qpdf
USER 1000:1000
CMD ["remold-worker", "image"]
COPY --from=sources /gathered/image ./
RUN node compile.js

# What every engine needs that ends in a PDF. A node keeps this layer once.
FROM base AS pages
RUN install-packages fontconfig fonts-crosextra-caladea fonts-crosextra-carlito fonts-dejavu-core fonts-liberation \
  fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core librsvg2-bin pandoc poppler-data poppler-utils qpdf

# The extra fonts of DejaVu hold the one in which Chromium sets formulas.
FROM pages AS browser
RUN install-packages chromium-headless-shell fonts-dejavu-extra
USER 1000:1000
CMD ["remold-worker", "browser"]
COPY --from=sources /gathered/browser ./
RUN node compile.js

# FFmpeg, ExifTool and libtiff are the image engine's, which makes pages of images.
FROM pages AS ocr
RUN install-packages ffmpeg libimage-exiftool-perl libtiff-tools tesseract-ocr \
  tesseract-ocr-chi-sim tesseract-ocr-deu tesseract-ocr-fra tesseract-ocr-jpn tesseract-ocr-spa
USER 1000:1000
CMD ["remold-worker", "ocr"]
COPY --from=sources /gathered/ocr ./
RUN node compile.js

FROM pages AS document
RUN install-packages libreoffice-calc-nogui libreoffice-draw-nogui libreoffice-impress-nogui libreoffice-math-nogui \
  libreoffice-writer-nogui python3-uno
USER 1000:1000
CMD ["remold-worker", "document"]
COPY --from=sources /gathered/document ./
RUN node compile.js

FROM base AS archive
RUN install-packages 7zip libarchive-tools unar
USER 1000:1000
CMD ["remold-worker", "archive"]
COPY --from=sources /gathered/archive ./
RUN node compile.js

# Only this engine finds the type of a file, so only its image gets the detection and the modules of that.
FROM sources AS command-sources
COPY core/detect core/detect
RUN node --no-warnings gather.ts /gathered/command 'core/**' 'converter-image/*.ts' 'converter-image/command/**' \
  && chmod -R a+rX /gathered/command

# The image converter-base. An operator adds a program to it, and a ConverterClass says how to run that.
FROM base AS command
USER 1000:1000
COPY --from=command-sources /gathered/command ./
RUN node compile.js
