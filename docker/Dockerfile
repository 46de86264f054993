# Three images, built from the repository's root with BuildKit:
#   docker build -f docker/Dockerfile --target jvm    -t sweepyard:0.1.0 .
#   docker build -f docker/Dockerfile --target cuda   -t sweepyard-cuda:0.1.0 .
#   docker build -f docker/Dockerfile --target native -t sweepyard-native:0.1.0 .

FROM eclipse-temurin:25.0.5_8-jdk-noble AS jar
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw --batch-mode --no-transfer-progress -Dmaven.test.skip=true -DnoArchive package

FROM quay.io/quarkus/ubi9-quarkus-mandrel-builder-image:25.0.5.0-Final-java25 AS binary
USER 0
WORKDIR /build
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw --batch-mode --no-transfer-progress -Pnative -DnoArchive package \
    && mkdir -p /folders/home /folders/artifacts /folders/models

# This archive carries its own CUDA, cuBLAS and cuDNN. The container runtime adds only the driver.
FROM eclipse-temurin:25.0.5_8-jdk-noble AS libtorch
WORKDIR /unpacked
ADD --checksum=sha256:ae513b437ae99150744ef1d06b02a4ecbbb9275c9ffe540c88909623e3293041 \
    https://download.pytorch.org/libtorch/cu128/libtorch-cxx11-abi-shared-with-deps-2.7.1%2Bcu128.zip libtorch.zip
# DJL loads every library in the folder, also those that need Python or InfiniBand and those that are only tests.
RUN jar --extract --file libtorch.zip libtorch/lib \
    && find libtorch/lib -type f \( -name '*.a' -o -name '*_test.so' -o -name '*python*' -o -name '*nnapi*' \
        -o -name '*rdma*' -o -name 'libbackend_with_compiler.so' -o -name 'libaoti_custom_ops.so' \) -delete

FROM eclipse-temurin:25.0.5_8-jre-noble AS runtime
# A new named volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/sweepyard/home --no-create-home sweepyard \
    && install -d -o 10001 -g 10001 /var/lib/sweepyard/home /var/lib/sweepyard/artifacts /var/lib/sweepyard/models \
    && ln -s /opt/sweepyard/sweepyard /usr/local/bin/sweepyard
ENV SWEEPYARD_HOME=/var/lib/sweepyard/home \
    SWEEPYARD_HOST=0.0.0.0 \
    SWEEPYARD_PORT=7733 \
    HF_HOME=/var/lib/sweepyard/models/huggingface \
    DJL_CACHE_DIR=/var/lib/sweepyard/home/djl \
    OPT_OUT_TRACKING=true
USER 10001:10001
WORKDIR /var/lib/sweepyard/home
ENTRYPOINT ["sweepyard"]

# Workers on NVIDIA cards. The application comes last, so that a new version does not pull libtorch again.
FROM runtime AS cuda
COPY --from=libtorch /unpacked/libtorch/lib /opt/libtorch/lib
ENV PYTORCH_LIBRARY_PATH=/opt/libtorch/lib \
    LD_LIBRARY_PATH=/opt/libtorch/lib:/usr/local/nvidia/lib64 \
    PATH=/usr/local/nvidia/bin:$PATH \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=jar /build/sweepyard /opt/sweepyard/sweepyard
COPY --from=jar /build/target/quarkus-app /opt/sweepyard/app
CMD ["worker"]

# The coordinator and the reducer, on a PostgreSQL and a Kafka of yours.
FROM quay.io/quarkus/ubi9-quarkus-micro-image:2.0-2026-10-25 AS native
COPY --from=binary --chown=10001:10001 /folders /var/lib/sweepyard
COPY --from=binary /build/target/native/sweepyard-runner /usr/local/bin/sweepyard
ENV SWEEPYARD_HOME=/var/lib/sweepyard/home \
    SWEEPYARD_HOST=0.0.0.0 \
    SWEEPYARD_PORT=7733 \
    HF_HOME=/var/lib/sweepyard/models/huggingface
USER 10001:10001
WORKDIR /var/lib/sweepyard/home
EXPOSE 7733
ENTRYPOINT ["sweepyard"]
CMD ["serve", "--roles", "coordinator,reducer"]

# Every role and command, training on the CPU. As the last stage, it is what a build without --target makes.
FROM runtime AS jvm
COPY --from=jar /build/sweepyard /opt/sweepyard/sweepyard
COPY --from=jar /build/target/quarkus-app /opt/sweepyard/app
EXPOSE 7733
CMD ["serve"]
