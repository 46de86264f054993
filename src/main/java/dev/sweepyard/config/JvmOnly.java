package dev.sweepyard.config;

import java.util.Optional;

/** Finds the parts that the native build leaves out. By name, so that nothing else in the application links to them. */
public final class JvmOnly {
    private JvmOnly() {}

    /** A new instance; empty in the native build. */
    public static <T> Optional<T> find(Class<T> type, String implementation) {
        try {
            return Optional.of(Class.forName(implementation)
                    .asSubclass(type)
                    .getDeclaredConstructor()
                    .newInstance());
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
