package dev.fanoutbench.reports.files;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;

/** Works out the next elements of a slow iterator on another core, while the last are used. */
public final class PrefetchingIterator<T> implements Iterator<T> {
  private static final int BATCH = 1000;

  private final Iterator<T> source;
  private Iterator<T> batch = Collections.emptyIterator();
  private CompletableFuture<List<T>> coming;

  public PrefetchingIterator(Iterator<T> source) {
    this.source = source;
    this.coming = fetch(source);
  }

  @Override
  public boolean hasNext() {
    if (!batch.hasNext()) {
      batch = coming.join().iterator();
      coming = batch.hasNext() ? fetch(source) : coming;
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
          List<T> next = new ArrayList<>(BATCH);
          while (next.size() < BATCH && source.hasNext()) {
            next.add(source.next());
          }
          return next;
        });
  }
}
