package dev.fanoutbench.reports.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** A gzip stream at the fastest level, which compresses client histories nearly as well. */
public final class FastGzipOutputStream extends GZIPOutputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  public FastGzipOutputStream(OutputStream out) throws IOException {
    super(out, BUFFER_BYTES);
    def.setLevel(Deflater.BEST_SPEED);
  }
}
