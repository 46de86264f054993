package dev.sweepyard.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import dev.sweepyard.data.DataFile;
import dev.sweepyard.data.Dialect;
import dev.sweepyard.data.TextFile;
import dev.sweepyard.hub.PinnedModel;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstSweepTest {
    @ParameterizedTest
    @CsvSource({"similarity-train.csv, similarity", "relation.csv, relation"})
    void findsTheTaskAndWritesASweepThatPassesEveryCheck(String name, String task) {
        DataFile data = DataFile.at(Path.of("examples/data", name));
        SweepFile file = SweepFile.parse(SweepSource.of(
                TextFile.of("s.yaml", FirstSweep.write(data, "a: #\"b.csv", Optional.empty(), Map.of()))));
        assertThat(file.task().name()).isEqualTo(task);
        assertThat(file.data().sources().get(DataFiles.Role.TRAIN).json().asText())
                .isEqualTo("a: #\"b.csv");
        assertThat(file.notices()).isEmpty();
        assertThat(TrialPreview.of(file, Map.of("klue/roberta-base", new PinnedModel("m", "", 12, 512, 0, 0)))
                        .rungsInUse())
                .isNotEmpty();
        assertThat(new SweepData(
                                file,
                                (role, source) ->
                                        new SweepData.Input(name, file.task().read(data)))
                        .splits())
                .hasSize(3);
    }

    @Test
    void theEncodingAndColumnsThatReadTheDataAreWrittenDown() {
        Dialect korean = new Dialect(Dialect.encodingNamed("cp949"), Map.of("sentence1", "앞", "label", "점수: 1~5"));
        DataFile data = new DataFile(
                ByteSource.wrap("앞,text2,점수: 1~5\n가,나,1\n다,라,2".getBytes(korean.encoding())),
                "d",
                new Dialect(korean.encoding(), Map.of()));
        String written = FirstSweep.write(data, "d", Optional.empty(), Map.of("text1", "앞", "label", "점수: 1~5"));
        assertThat(SweepFile.parse(SweepSource.of(TextFile.of("s", written)))
                        .data()
                        .dialect(DataFiles.Role.TRAIN))
                .isEqualTo(korean);
    }

    @Test
    void otherTextGetsAMultilingualModelAndOtherColumnsAreExplained() {
        assertThat(FirstSweep.write(
                        DataFile.of("d", "sentence1,sentence2,label\na,b,1\nc,d,2"), "d", Optional.empty(), Map.of()))
                .contains("xlm-roberta-base");
        assertThatThrownBy(() -> FirstSweep.write(DataFile.of("d", "x,y\n1,2"), "d", Optional.empty(), Map.of()))
                .hasMessageContainingAll("As similarity", "As relation");
    }
}
