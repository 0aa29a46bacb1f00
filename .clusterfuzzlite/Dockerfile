FROM gcr.io/oss-fuzz-base/base-builder:v1
RUN apt-get update && apt-get install -y libcmocka-dev libjsmn-dev libstb-dev pkg-config uthash-dev
RUN python3 -m pip install "cmake>=4.4"

# ClusterFuzzLite finds the targets that a change affects only if this is the repository's name.
COPY . $SRC/gnaw
WORKDIR $SRC/gnaw
COPY .clusterfuzzlite/build.sh $SRC/
