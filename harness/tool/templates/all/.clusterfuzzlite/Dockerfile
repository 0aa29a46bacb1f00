FROM gcr.io/oss-fuzz-base/base-builder:v1
# Install the project's dependencies here: RUN apt-get update && apt-get install -y ...

# ClusterFuzzLite finds the targets that a change affects only if this is the repository's name.
COPY . $SRC/@REPOSITORY_NAME@
WORKDIR $SRC/@REPOSITORY_NAME@
COPY .clusterfuzzlite/build.sh $SRC/
