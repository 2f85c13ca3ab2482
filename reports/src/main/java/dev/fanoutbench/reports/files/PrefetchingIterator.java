package dev.fanoutbench.reports.files;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;

/** Fetches a slow iterator's next batch on another thread while the current one is consumed. */
public final class PrefetchingIterator<T> implements Iterator<T> {
  private static final int BATCH_SIZE = 1000;

  private final Iterator<T> source;
  private Iterator<T> batch = Collections.emptyIterator();
  private CompletableFuture<List<T>> nextBatch;

  public PrefetchingIterator(Iterator<T> source) {
    this.source = source;
    this.nextBatch = fetch(source);
  }

  @Override
  public boolean hasNext() {
    if (!batch.hasNext()) {
      batch = nextBatch.join().iterator();
      nextBatch = batch.hasNext() ? fetch(source) : nextBatch;
    }
    return batch.hasNext();
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batch.next();
  }

  private static <T> CompletableFuture<List<T>> fetch(Iterator<T> source) {
    return CompletableFuture.supplyAsync(
        () -> {
          List<T> next = new ArrayList<>(BATCH_SIZE);
          while (next.size() < BATCH_SIZE && source.hasNext()) {
            next.add(source.next());
          }
          return next;
        });
  }
}
