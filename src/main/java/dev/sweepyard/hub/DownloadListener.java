package dev.sweepyard.hub;

/** Hears of a download's progress, in bytes. The total is -1 if the hub does not tell it. */
public interface DownloadListener {
    DownloadListener NONE = (file, done, total) -> {};

    void received(String file, long done, long total);
}
