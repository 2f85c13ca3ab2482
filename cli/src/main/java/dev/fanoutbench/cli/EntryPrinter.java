package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.util.Iterator;
import java.util.Map;

/** Prints stream entries as they are read. Unlike System.out, it throws if the pipe is closed. */
final class EntryPrinter {
  private record JsonEntry(String id, Map<String, String> fields) {}

  private EntryPrinter() {}

  /** Prints one JSON document if {@code json} is set, or else a line for each entry. */
  static void print(String stream, Iterator<StreamEntry> entries, boolean json) throws IOException {
    var out =
        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));
    if (json) {
      out.write("{\"stream\":" + ResultJson.MAPPER.writeValueAsString(stream) + ",\"entries\":[\n");
    }
    while (entries.hasNext()) {
      StreamEntry entry = entries.next();
      out.write(
          json
              ? ResultJson.MAPPER.writeValueAsString(new JsonEntry(entry.id(), entry.texts()))
                  + (entries.hasNext() ? "," : "")
              : entry.id()
                  + " "
                  + Phrases.printable(ResultJson.MAPPER.writeValueAsString(entry.texts())));
      out.write('\n');
    }
    out.write(json ? "]}\n" : "");
    out.flush();
  }
}
