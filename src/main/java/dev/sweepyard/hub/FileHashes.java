package dev.sweepyard.hub;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** SHA-256 of files, remembered while a file's size and time stay the same. */
final class FileHashes {
    private record Version(Path path, long size, FileTime modified) {}

    private static final Map<Version, String> KNOWN = new ConcurrentHashMap<>();

    private FileHashes() {}

    static String sha256(Path file) throws IOException {
        Version version = new Version(file, Files.size(file), Files.getLastModifiedTime(file));
        String hash = KNOWN.get(version);
        if (hash == null) {
            hash = MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
            KNOWN.put(version, hash);
        }
        return hash;
    }
}
