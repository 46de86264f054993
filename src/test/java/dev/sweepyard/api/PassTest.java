package dev.sweepyard.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PassTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);
    private static final String LINK = Pass.LINK.issue("secret", NOW);

    @Test
    void aLinkWorksForFifteenMinutes() {
        assertThat(Pass.LINK.isValid(LINK, "secret", NOW.plusSeconds(899))).isTrue();
        assertThat(Pass.LINK.isValid(LINK, "secret", NOW.plusSeconds(900))).isFalse();
    }

    @Test
    void itHoldsOnlyForItsTokenAndItsPurpose() {
        assertThat(Pass.LINK.isValid(LINK, "another", NOW)).isFalse();
        assertThat(Pass.SESSION.isValid(LINK, "secret", NOW)).isFalse();
    }

    @Test
    void noCharacterCanBeChanged() {
        for (int at = 0; at < LINK.length(); at++) {
            StringBuilder changed = new StringBuilder(LINK);
            changed.setCharAt(at, LINK.charAt(at) == '9' ? '8' : '9');
            assertThat(Pass.LINK.isValid(changed.toString(), "secret", NOW)).isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "secret", "1900000000", "1900000000.", "99999999999999999999.a"})
    void junkIsNoPass(String junk) {
        assertThat(Pass.LINK.isValid(junk, "secret", NOW)).isFalse();
    }
}
