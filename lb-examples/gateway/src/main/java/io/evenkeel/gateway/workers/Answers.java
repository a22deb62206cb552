package io.evenkeel.gateway.workers;

import io.evenkeel.gateway.exit.Exit;
import io.evenkeel.gateway.server.StartException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/**
 * What the workers made of one command. One that died meanwhile is in neither map.
 *
 * @param texts by the worker's number
 */
record Answers(SortedMap<Integer, String> texts, Map<WorkerProcess, String> refusals) {
  static CompletableFuture<Answers> gather(
      Collection<WorkerProcess> workers, Function<WorkerProcess, CompletableFuture<String>> call) {
    Answers answers = new Answers(new ConcurrentSkipListMap<>(), new ConcurrentHashMap<>());
    List<CompletableFuture<?>> calls = new ArrayList<>();
    for (WorkerProcess worker : workers) {
      calls.add(
          call.apply(worker)
              .whenComplete(
                  (text, failure) -> {
                    Exit.ifOutOfMemory(failure);
                    if (failure == null) {
                      answers.texts.put(worker.number, text);
                    } else if (!worker.isLost()) {
                      answers.refusals.put(worker, Failures.message(failure));
                    }
                  }));
    }
    return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
        .handle((all, noted) -> answers);
  }

  StartException firstRefusal() {
    return new StartException(
        refusals.values().stream().findFirst().orElse("no worker is running"));
  }

  SortedMap<Integer, String> requireAny() {
    if (texts.isEmpty()) {
      throw firstRefusal();
    }
    return texts;
  }
}
