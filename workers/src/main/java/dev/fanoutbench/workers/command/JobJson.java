package dev.fanoutbench.workers.command;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.fanoutbench.workers.api.Job;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;

/** Formats a job as one line of JSON. */
final class JobJson {
  private static final JsonFactory JSON = new JsonFactory();

  private JobJson() {}

  static String format(Job job) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("stream", job.stream());
      json.writeStringField("id", job.id());
      json.writeNumberField("deliveries", job.deliveries());
      json.writeFieldName("fields");
      json.writeRawValue(fields(job));
      json.writeEndObject();
    }
    return text.toString();
  }

  static String fields(Job job) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartObject();
      for (Map.Entry<String, String> field : job.fields().entrySet()) {
        json.writeStringField(field.getKey(), field.getValue());
      }
      json.writeEndObject();
    }
    return text.toString();
  }
}
