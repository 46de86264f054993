package dev.sweepyard.api;

import io.netty.handler.codec.http.HttpResponseStatus;

/** An error as RFC 9457 has it. */
public record Problem(String type, String title, int status, String detail) {
    static final String MEDIA_TYPE = "application/problem+json";

    static Problem of(int status, String detail) {
        return new Problem("about:blank", HttpResponseStatus.valueOf(status).reasonPhrase(), status, detail);
    }
}
