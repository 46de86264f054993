package dev.sweepyard.ui;

import dev.sweepyard.api.Credentials;
import dev.sweepyard.api.Credentials.Access;
import dev.sweepyard.api.Gate;
import dev.sweepyard.api.Pass;
import dev.sweepyard.data.BadInputException;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Turns a link's pass, or a token, into a session cookie. */
@Path("/")
public class SignInPage {
    /** A path of this server. Browsers read a second slash, or a backslash, as the start of another host's name. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(\\w[\\w/?&=%+.,:*~-]*)?");

    @CheckedTemplate(basePath = "pages", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
    static final class Templates {
        private Templates() {}

        static native TemplateInstance signIn(String next, boolean expired, long linkMinutes);
    }

    private final Credentials credentials;

    SignInPage(Credentials credentials) {
        this.credentials = credentials;
    }

    @GET
    @Path(Gate.SIGN_IN)
    @Produces(MediaType.TEXT_HTML)
    public Response page(
            @RestQuery @Nullable String pass, @RestQuery @DefaultValue("/") String next, HttpServerRequest request) {
        String target = OWN_PAGE.matcher(next).matches() ? next : "/";
        Optional<Access> linked = Optional.ofNullable(pass).flatMap(credentials::ofLink);
        linked.ifPresent(access -> credentials.signIn(request, access));
        if (linked.isPresent() || credentials.of(request).isPresent()) {
            return redirect(target);
        }
        return Response.ok(
                        Templates.signIn(target, pass != null, Pass.LINK.life().toMinutes()))
                .build();
    }

    /** The form sends its token as any client does, so no body is ever read from a stranger. */
    @POST
    @Path(Gate.SESSION)
    public void signIn(HttpServerRequest request) {
        if (!Credentials.bearsToken(request)) {
            throw new BadInputException("Signing in takes a token. A session cannot prolong itself.");
        }
        credentials.signIn(request, credentials.of(request).orElseThrow());
    }

    @DELETE
    @Path(Gate.SESSION)
    public void signOut(HttpServerRequest request) {
        credentials.signOut(request);
    }

    /** The address stays relative, and so right behind a proxy. */
    static Response redirect(String path) {
        return Response.status(Response.Status.SEE_OTHER)
                .header("Location", path)
                .build();
    }
}
