package dev.sweepyard.artifact;

class FolderStoreTest extends StoreContract {
    @Override
    BlobStore open() {
        return new FolderStore(folder);
    }
}
