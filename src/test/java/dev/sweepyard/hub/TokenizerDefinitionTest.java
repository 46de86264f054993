package dev.sweepyard.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sweepyard.Fixtures;
import dev.sweepyard.hub.TokenizerDefinition.Token;
import org.junit.jupiter.api.Test;

class TokenizerDefinitionTest {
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
}
