package dev.fanoutbench.reports.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * The right to write a new result into a folder. It is a lock of the system's, which ends with the
 * process, so a run that was killed before it saved anything does not block the folder.
 */
public final class FolderLock implements AutoCloseable {
  private static final String LOCK = ".lock";
  private static final List<String> RESULTS =
      List.of(ResultFolder.RESULT, ResultFolder.SURVEY, JmhFile.NAME, "summary.md");

  private final Path path;
  private final FileChannel lock;

  /** Creates the folder if need be, and refuses one that holds a result or is about to. */
  public FolderLock(Path path) throws IOException {
    this.path = path;
    try {
      Files.createDirectories(path);
      lock =
          FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new IOException("cannot write to the folder " + path, e);
    }
    if (!isOurs()) {
      lock.close();
      throw new IOException(
          "another run is writing to " + path + "; name another folder with --out");
    }
    if (RESULTS.stream().map(path::resolve).anyMatch(Files::exists)) {
      close();
      throw new IOException(path + " already holds a result; name another folder with --out");
    }
  }

  public ResultFolder folder() {
    return new ResultFolder(path);
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      Files.deleteIfExists(path.resolve(LOCK));
    }
  }

  private boolean isOurs() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }
}
