package dev.sweepyard;

import static org.awaitility.Awaitility.await;

import dev.sweepyard.config.Home;
import dev.sweepyard.data.Json;
import dev.sweepyard.embedded.Ports;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS's S3 server on loopback, with one bucket and one key. The program {@code weed} must be on the PATH. */
public final class S3Server implements AutoCloseable {
    public static final String LOCATION = "s3://bucket/some/prefix";
    private static final String KEY = "test";
    private static final String SECRET = Home.newSecret();

    private final Process process;
    private final URI url;
    private final S3Client client;

    public S3Server(Path folder) throws IOException {
        Home home = new Home(folder);
        home.write(
                "s3.json",
                Json.write(Map.of(
                        "identities",
                        List.of(Map.of(
                                "name",
                                KEY,
                                "actions",
                                List.of("Admin"),
                                "credentials",
                                List.of(Map.of("accessKey", KEY, "secretKey", SECRET)))))));
        List<String> command = new ArrayList<>(List.of(
                "weed",
                "server",
                "-s3",
                "-ip=" + Ports.LOOPBACK,
                "-dir=" + folder,
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=256",
                "-master.raftHashicorp",
                "-volume.max=30",
                "-s3.port.iceberg=0",
                "-s3.config=" + folder.resolve("s3.json")));
        for (String service : List.of("master", "volume", "filer", "s3")) {
            command.add("-" + service + ".port=" + Ports.choose(home, service, 0));
            command.add("-" + service + ".port.grpc=" + Ports.choose(home, service + "-grpc", 0));
        }
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        url = URI.create("http://" + Ports.LOOPBACK + ":" + home.read("s3.port").orElseThrow());
        client = S3Client.builder()
                .endpointOverride(url)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
                .build();
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(() -> client.createBucket(bucket -> bucket.bucket("bucket")) != null);
    }

    public URI url() {
        return url;
    }

    /** For a process of Sweepyard's. */
    public Map<String, String> variables() {
        return Map.of(
                "SWEEPYARD_ARTIFACTS",
                LOCATION,
                "SWEEPYARD_S3_ENDPOINT",
                url.toString(),
                "AWS_ACCESS_KEY_ID",
                KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET,
                "AWS_REGION",
                "us-east-1",
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    /** The same for this process. */
    public void configureThisProcess() {
        Map.of(
                        "aws.accessKeyId",
                        KEY,
                        "aws.secretAccessKey",
                        SECRET,
                        "aws.region",
                        "us-east-1",
                        "aws.disableEc2Metadata",
                        "true")
                .forEach(System::setProperty);
    }

    public List<String> keys() {
        return client.listObjectsV2(list -> list.bucket("bucket")).contents().stream()
                .map(object -> object.key())
                .toList();
    }

    @Override
    public void close() {
        client.close();
        process.destroyForcibly().onExit().join();
    }
}
