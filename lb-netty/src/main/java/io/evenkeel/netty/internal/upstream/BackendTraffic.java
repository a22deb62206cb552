package io.evenkeel.netty.internal.upstream;

import io.evenkeel.core.upstream.Member;
import io.netty.channel.Channel;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts a backend's connections, bytes and retries, while meters are bound to read them.
 * Thread-safe.
 */
public final class BackendTraffic {
  public final Traffic total = new Traffic();

  /**
   * The keys are weak, so that a member's counts go once neither the pool nor a connection refers
   * to it.
   */
  private final Map<Member, Traffic> byMember = Collections.synchronizedMap(new WeakHashMap<>());

  /**
   * The open connections. They are tracked even without a reader, because warm connections open
   * before meters can be bound.
   */
  private final Map<Channel, Member> open = new ConcurrentHashMap<>();

  private final AtomicInteger readers = new AtomicInteger();

  public Traffic of(Member member) {
    return byMember.computeIfAbsent(member, unused -> new Traffic());
  }

  public void addReader() {
    readers.incrementAndGet();
    open.forEach(
        (channel, member) -> {
          try {
            channel.eventLoop().execute(() -> count(channel, member));
          } catch (RejectedExecutionException loopEnded) {
            open.remove(channel);
          }
        });
  }

  public void removeReader() {
    readers.decrementAndGet();
  }

  /** Call before anything else listens to the dial, so that the first bytes are counted. */
  io.netty.util.concurrent.Future<Channel> watch(
      Member member, io.netty.util.concurrent.Future<Channel> dial) {
    return dial.addListener(
        done -> {
          if (dial.isSuccess()) {
            Channel channel = dial.getNow();
            open.put(channel, member);
            channel.closeFuture().addListener(closed -> open.remove(channel));
            count(channel, member);
          }
        });
  }

  private void count(Channel channel, Member member) {
    if (readers.get() > 0
        && channel.isOpen()
        && channel.pipeline().get(TrafficCounter.class) == null) {
      channel.pipeline().addFirst(new TrafficCounter(total, of(member)));
    }
  }

  void retriedAfter(Member member) {
    if (readers.get() > 0) {
      total.retries.increment();
      of(member).retries.increment();
    }
  }
}
