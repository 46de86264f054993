package dev.sweepyard.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.StringUtils;

/**
 * Stands for a token for a while without revealing it: a time of expiry, signed with that token. Nothing is stored, so
 * every coordinator honours it, and changing the token withdraws it.
 */
public enum Pass {
    /** Printed by commands, and so may end up in a log. */
    LINK(Duration.ofMinutes(15)),
    /** Kept in a browser's cookie. */
    SESSION(Duration.ofDays(7));

    private static final int SIGNATURE_DIGITS = 32;

    private final Duration life;

    Pass(Duration life) {
        this.life = life;
    }

    public Duration life() {
        return life;
    }

    public String issue(String token, Instant now) {
        return signed(token, now.plus(life).getEpochSecond());
    }

    boolean isValid(String pass, String token, Instant now) {
        Long expiry = Longs.tryParse(StringUtils.substringBefore(pass, "."));
        return expiry != null
                && now.getEpochSecond() < expiry
                && MessageDigest.isEqual(signed(token, expiry).getBytes(UTF_8), pass.getBytes(UTF_8));
    }

    private String signed(String token, long expiry) {
        String signature = Hashing.hmacSha256(token.strip().getBytes(UTF_8))
                .hashString(name() + " " + expiry, UTF_8)
                .toString();
        return expiry + "." + signature.substring(0, SIGNATURE_DIGITS);
    }
}
