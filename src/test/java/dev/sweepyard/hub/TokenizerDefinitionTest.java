package dev.sweepyard.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sweepyard.Fixtures;
import dev.sweepyard.Folders;
import dev.sweepyard.data.BadInputException;
import dev.sweepyard.hub.TokenizerDefinition.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenizerDefinitionTest {
    @TempDir
    Path folder;

    @Test
    void rolesAreFoundByTheirUsualSpellings() {
        assertThat(TokenizerDefinition.of(Fixtures.model("bert")).roles())
                .containsEntry(TokenRole.CLS, new Token(2, "[CLS]"))
                .containsEntry(TokenRole.MASK, new Token(4, "[MASK]"))
                .doesNotContainKeys(TokenRole.BOS, TokenRole.EOS);
        assertThat(TokenizerDefinition.of(Fixtures.model("xlm-roberta")).roles())
                .containsEntry(TokenRole.CLS, new Token(0, "<s>"))
                .containsEntry(TokenRole.PAD, new Token(1, "<pad>"))
                .hasSize(TokenRole.values().length);
    }

    @ParameterizedTest
    @CsvSource({"koelectra, vocab.txt", "koelectra, tokenizer_config.json", "gpt2, merges.txt", "kobert, vocab.txt"})
    void fileSavedOnWindowsGivesTheSameTokenizer(String name, String file) throws IOException {
        Path saved = Folders.join(folder, Folders.tokenizer(name)).resolve(file);
        Files.writeString(saved, "\uFEFF" + Files.readString(saved).strip().replace("\n", "\r\n"));
        assertThat(read(folder)).isEqualTo(read(Folders.tokenizer(name)));
    }

    @Test
    void mlukeHasItsMarkersEvenIfNoFileListsThem() throws IOException {
        Files.delete(Folders.join(folder, Folders.tokenizer("mluke")).resolve("added_tokens.json"));
        Files.delete(folder.resolve("special_tokens_map.json"));
        assertThat(read(folder).specialTokens())
                .containsExactlyInAnyOrderElementsOf(
                        read(Folders.tokenizer("mluke")).specialTokens());
    }

    @ParameterizedTest
    @CsvSource({
        "kykim-bert, funnel, FUNNEL",
        "kykim-bert, electra, BERT",
        "kobert, distilbert, KOBERT",
        "gpt2, gpt2, GPT2",
        "gpt2, luke, LUKE",
        "xlm-roberta, luke, MLUKE"
    })
    void modelTypeDecidesWhereNoClassIsNamed(String name, String type, TokenizerKind kind) throws IOException {
        Files.deleteIfExists(Folders.join(folder, Folders.tokenizer(name)).resolve("tokenizer_config.json"));
        Files.writeString(folder.resolve("config.json"), "{\"model_type\": \"" + type + "\"}");
        FileSource source = new ModelFiles(name, folder).source();
        assertThat(TokenizerKind.of(source, new TokenizerSettings(source))).isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uncased   | vocab.txt               | [CLS]                            | lacks the unknown token [UNK]
            uncased   | special_tokens_map.json | {"cls_token": "<cls>"}           | lacks its cls_token <cls>
            uncased   | tokenizer_config.json   | {"do_lower_case": "no"}          | true or false for do_lower_case
            uncased   | tokenizer_config.json   | {"do_lower_case": False}         | is not valid JSON
            uncased   | added_tokens.json       | {"new": 7}                       | does not follow from its vocabulary
            uncased   | added_tokens.json       | {"new": "last"}                  | where a token's id belongs
            gpt2      | merges.txt              | no such                          | does not join two tokens
            gpt2      | vocab.json              | ["a"]                            | is not a JSON object
            gpt2      | vocab.json              | {"a": -1}                        | has no id for 'a'
            kobert    | vocab.txt               | [UNK]                            | every piece of tokenizer_78b3253a26
            mluke     | sentencepiece.bpe.model | text                             | not a SentencePiece model
            kcelectra | tokenizer.json          | {                                | is not valid JSON
            """)
    void badFileIsRefusedWithTheCause(String name, String file, String content, String cause) throws IOException {
        Files.writeString(Folders.join(folder, Folders.tokenizer(name)).resolve(file), content);
        assertThatThrownBy(() -> read(folder))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void damagedSentencePieceModelIsBadInputAndNothingElse() throws IOException {
        Path file = Folders.join(folder, Folders.tokenizer("xlm-roberta")).resolve("sentencepiece.bpe.model");
        byte[] whole = Files.readAllBytes(file);
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            Files.write(file, Arrays.copyOf(whole, random.nextInt(whole.length)));
            assertThatThrownBy(() -> read(folder)).isInstanceOf(BadInputException.class);
            byte[] changed = whole.clone();
            changed[random.nextInt(1000)] = (byte) random.nextInt();
            Files.write(file, changed);
            assertThat(catchThrowable(() -> read(folder)))
                    .matches(thrown -> thrown == null || thrown instanceof BadInputException);
        }
    }

    private static TokenizerDefinition read(Path files) {
        return TokenizerDefinition.of(new ModelFiles("tiny", files));
    }
}
