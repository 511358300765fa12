# A converter image of your own: Remold's worker, and the program that the class runs.
# BASE is your registry's copy of the image converter-base.
ARG BASE
FROM ${BASE}
USER root
RUN install-packages graphviz fonts-dejavu-core
USER 1000:1000
