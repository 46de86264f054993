package dev.sweepyard.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import dev.sweepyard.Folders;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.data.Json;
import dev.sweepyard.hub.ModelFiles;
import dev.sweepyard.hub.TokenRole;
import dev.sweepyard.hub.TokenizerDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every form of tokenizer against Transformers. With -Dcheckpoints=FOLDER, real ones on real sentences. */
class TokenizerParityTest {
    private static final Path ROOT = Folders.COMPARED.resolve("tokenizers");

    /** The pairs are the neighbours among the last texts. */
    private record Expected(List<int[]> ids, List<int[]> pairIds, List<String> pairSegments, Integer mask) {}

    @TempDir
    Path folder;

    static Stream<String> tokenizers() {
        return Folders.list(ROOT, Files::isDirectory).stream()
                .map(path -> path.getFileName().toString());
    }

    @ParameterizedTest
    @MethodSource("tokenizers")
    void idsMatch(String name) throws IOException {
        compare(name, ROOT.resolve(name));
    }

    @ParameterizedTest
    @MethodSource("tokenizers")
    void idsMatchAfterSavingAsTokenizerJson(String name) throws IOException {
        Files.copy(ROOT.resolve(name).resolve("config.json"), folder.resolve("config.json"));
        Json.MAPPER.writeValue(
                folder.resolve("tokenizer.json").toFile(),
                TokenizerDefinition.of(new ModelFiles(name, ROOT.resolve(name))).json());
        compare(name, folder);
    }

    private static void compare(String name, Path files) throws IOException {
        List<String> texts = List.of(Json.read(Files.readString(ROOT.resolve("texts.json")), String[].class));
        Expected expected = Json.read(Files.readString(ROOT.resolve(name).resolve("expected.json")), Expected.class);
        try (Tokenizer tokenizer = new Tokenizer(new ModelFiles(name, files), Tokenizer.UNLIMITED)) {
            List<Tokens> singles = tokenizer.encode(texts);
            List<String> differing = IntStream.range(0, texts.size())
                    .filter(i -> {
                        int[] ids = expected.ids().get(i);
                        // Transformers' model would fail on no tokens at all.
                        int[] wanted = ids.length > 0
                                ? ids
                                : new int[] {tokenizer.specialId(TokenRole.EOS).orElseThrow()};
                        return !Arrays.equals(singles.get(i).ids(), wanted);
                    })
                    .mapToObj(i -> texts.get(i) + " gives "
                            + Arrays.toString(singles.get(i).ids()) + ", not "
                            + Arrays.toString(expected.ids().get(i)))
                    .toList();
            assertThat(differing)
                    .as("%d of %d texts differ", differing.size(), texts.size())
                    .isEmpty();

            List<Integer> seconds = IntStream.range(
                            texts.size() - expected.pairIds().size(), texts.size())
                    .boxed()
                    .toList();
            List<Tokens> pairs = tokenizer.encodePairs(seconds, i -> texts.get(i - 1), texts::get);
            assertThat(pairs.stream().map(Tokens::ids).toArray())
                    .isEqualTo(expected.pairIds().toArray());
            assertThat(pairs.stream()
                            .map(pair -> Ints.join("", pair.segments()))
                            .toList())
                    .isEqualTo(expected.pairSegments());

            if (expected.mask() == null) {
                assertThatThrownBy(tokenizer::maskId).isInstanceOf(BadInputException.class);
            } else {
                assertThat(tokenizer.maskId()).isEqualTo(expected.mask());
            }
        }
    }
}
