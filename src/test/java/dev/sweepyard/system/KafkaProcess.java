package dev.sweepyard.system;

import dev.sweepyard.config.Home;
import dev.sweepyard.embedded.EmbeddedKafka;
import dev.sweepyard.embedded.EmbeddedServices;
import java.io.IOException;
import java.nio.file.Path;

/** A broker in a process of its own, so that a test can kill it. */
final class KafkaProcess {
    private KafkaProcess() {}

    public static void main(String[] arguments) throws IOException {
        try (EmbeddedKafka broker = new EmbeddedKafka(new Home(Path.of(arguments[0])))) {
            System.out.println("broker at " + broker.properties().get(EmbeddedServices.KAFKA));
            System.in.read();
        }
    }
}
