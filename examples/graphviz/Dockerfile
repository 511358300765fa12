# A converter image of your own: Remold's worker, and the program that the class runs.
ARG BASE=localhost/remold/converter-base:0.2.0
FROM ${BASE}
USER root
RUN install-packages graphviz fonts-dejavu-core
USER 1000:1000
