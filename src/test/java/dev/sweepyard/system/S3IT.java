package dev.sweepyard.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workers that share nothing but a bucket. */
@org.junit.jupiter.api.Tag("outside-tools")
class S3IT {
    @Test
    void aRunMovesBetweenWorkersWithItsEarlierStageAndItsSavepoint(@TempDir Path folder) throws IOException {
        try (S3Server s3 = new S3Server(folder.resolve("s3"));
                Installation yard = new Installation(folder, s3.variables())) {
            yard.serve(0);
            Installation.Launched first = yard.launch("worker");
            int id = yard.submit(yard.sweepFile("s3", "tapt_epochs: 1, epochs: 60, lr: 0.003", ""));
            yard.awaitValue("select count(*) from stages where stage = 2 and step > 20", "1");
            yard.end(first);
            Installation.Launched second = yard.launch("worker");

            assertThat(yard.summary(id).trials().get(0).metrics().get("val_pearson"))
                    .isGreaterThan(0.9);
            assertThat(second.output()).contains("carries on from step").doesNotContain("mlm begins");
            assertThat(s3.keys())
                    .containsExactlyInAnyOrderElementsOf(
                            yard.column("select 'some/prefix/' || checkpoint from stages"));
            yard.api().delete("sweeps/" + id).then().statusCode(204);
            assertThat(s3.keys()).isEmpty();
        }
    }
}
