package dev.sweepyard.artifact;

import com.google.common.base.Splitter;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.sweepyard.data.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Artifacts in an S3 bucket, with local copies of those in use. Credentials and region come from the AWS SDK's usual places. */
final class S3Store implements BlobStore {
    static final String SCHEME = "s3://";
    private static final long PART_BYTES = 64L << 20;

    private interface Request<T> {
        T send() throws IOException;
    }

    private final String bucket;
    private final String prefix;
    private final FolderStore copies;
    private final S3Client s3;

    S3Store(String location, Optional<URI> endpoint, Path folder) {
        List<String> path = Splitter.on('/').omitEmptyStrings().splitToList(location.substring(SCHEME.length()));
        if (path.isEmpty()) {
            throw new BadInputException("SWEEPYARD_ARTIFACTS names no bucket. Write s3://bucket/prefix.");
        }
        this.bucket = path.get(0);
        this.prefix = path.stream().skip(1).map(part -> part + "/").collect(Collectors.joining());
        this.copies = new FolderStore(folder);
        // Artifacts have checksums of their own, and not every S3 server knows the SDK's.
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(UrlConnectionHttpClient.create())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
        endpoint.ifPresent(url -> builder.endpointOverride(url).forcePathStyle(true));
        this.s3 = builder.build();
    }

    @Override
    public Path scratch(String name) throws IOException {
        return copies.scratch(name);
    }

    /** In parts, as a large model's savepoint is more than one request may hold. */
    @Override
    public void publish(String name) throws IOException {
        String key = prefix + name;
        ByteSource file = MoreFiles.asByteSource(scratch(name));
        request(() -> {
            String upload = s3.createMultipartUpload(
                            start -> start.bucket(bucket).key(key))
                    .uploadId();
            List<CompletedPart> parts = new ArrayList<>();
            for (long start = 0; start == 0 || start < file.size(); start += PART_BYTES) {
                int number = parts.size() + 1;
                RequestBody body =
                        RequestBody.fromBytes(file.slice(start, PART_BYTES).read());
                String tag = s3.uploadPart(
                                part -> part.bucket(bucket)
                                        .key(key)
                                        .uploadId(upload)
                                        .partNumber(number),
                                body)
                        .eTag();
                parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
            }
            return s3.completeMultipartUpload(
                    end -> end.bucket(bucket).key(key).uploadId(upload).multipartUpload(all -> all.parts(parts)));
        });
        copies.publish(name);
    }

    @Override
    public boolean exists(String name) throws IOException {
        return request(() -> s3.listObjectsV2(list -> list.bucket(bucket).prefix(prefix + name)).contents().stream()
                .anyMatch(object -> object.key().equals(prefix + name)));
    }

    @Override
    public synchronized Optional<Path> fetch(String name) throws IOException {
        if (copies.fetch(name).isEmpty()) {
            copies.delete(name);
            Path partial = scratch(name);
            request(() -> {
                try {
                    s3.getObject(object -> object.bucket(bucket).key(prefix + name), partial);
                    copies.publish(name);
                    return true;
                } catch (NoSuchKeyException absent) {
                    return false;
                }
            });
        }
        return copies.fetch(name);
    }

    @Override
    public void delete(String name) throws IOException {
        String key = prefix + name;
        copies.delete(name);
        request(() -> {
            s3.listMultipartUploads(list -> list.bucket(bucket).prefix(key))
                    .uploads()
                    .forEach(open -> s3.abortMultipartUpload(
                            abort -> abort.bucket(bucket).key(open.key()).uploadId(open.uploadId())));
            return s3.deleteObject(object -> object.bucket(bucket).key(key));
        });
    }

    @Override
    public void trimCopies(Predicate<String> wanted) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(copies.root()))) {
            for (String name : files.map(file -> String.valueOf(file.getFileName()))
                    .filter(wanted.negate())
                    .toList()) {
                copies.delete(name);
            }
        }
    }

    private <T> T request(Request<T> request) throws IOException {
        try {
            return request.send();
        } catch (SdkException e) {
            throw new IOException("S3 failed for the bucket " + bucket + ": " + e.getMessage(), e);
        }
    }
}
