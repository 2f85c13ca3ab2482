package dev.fanoutbench.checker.history;

import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a room's stream held at one reading.
 *
 * @param held the numbers of the messages in it, for each publisher
 * @param trimmed whether anything has been trimmed from it
 */
public record StreamContent(List<RoaringBitmap> held, boolean trimmed) {}
