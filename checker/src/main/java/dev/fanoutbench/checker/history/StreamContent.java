package dev.fanoutbench.checker.history;

import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * The content of a room's stream at one reading.
 *
 * @param held for each publisher, the sequence numbers of its messages in the stream
 * @param trimmed whether anything has been trimmed from the stream
 */
public record StreamContent(List<RoaringBitmap> held, boolean trimmed) {}
