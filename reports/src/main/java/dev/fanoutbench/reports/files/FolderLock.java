package dev.fanoutbench.reports.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * An exclusive lock for writing a new result into a folder. The operating system releases it when
 * the process ends, so a run that was killed before it saved anything does not block the folder.
 */
public final class FolderLock implements AutoCloseable {
  private static final String LOCK_FILE = ".lock";
  private static final List<String> RESULT_FILES =
      List.of(
          ResultFolder.RESULT_FILE,
          ResultFolder.SUITE_FILE,
          ResultFolder.PLAN_FILE,
          JmhFile.NAME,
          "summary.md");

  private final Path path;
  private final FileChannel lock;

  /** Creates the folder if needed and locks it. Fails if it is locked or already holds a result. */
  public FolderLock(Path path) throws IOException {
    this.path = path;
    try {
      Files.createDirectories(path);
      lock =
          FileChannel.open(
              path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    } catch (IOException e) {
      throw new IOException("cannot write to the folder " + path, e);
    }
    if (!tryLock()) {
      lock.close();
      throw new IOException(
          "another run is writing to " + path + "; name another folder with --out");
    }
    if (RESULT_FILES.stream().map(path::resolve).anyMatch(Files::exists)) {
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
      Files.deleteIfExists(path.resolve(LOCK_FILE));
    }
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return false;
    }
  }
}
