package io.evenkeel.netty.internal.channel;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An intrusive linked list, so adding and removing a member does not allocate. Not thread-safe. */
public final class IntrusiveList<T extends IntrusiveList.Node<T>> {
  /** The base class of members. A member is in at most one list at a time. */
  public abstract static class Node<T> {
    private @Nullable T previous;
    private @Nullable T next;
  }

  private @Nullable T first;

  public void add(T member) {
    links(member).next = first;
    if (first != null) {
      links(first).previous = member;
    }
    first = member;
  }

  /** Removes a member, which must be in this list. */
  public void remove(T member) {
    Node<T> leaving = member;
    if (leaving.previous != null) {
      links(leaving.previous).next = leaving.next;
    } else {
      first = leaving.next;
    }
    if (leaving.next != null) {
      links(leaving.next).previous = leaving.previous;
    }
    leaving.previous = null;
    leaving.next = null;
  }

  public boolean isEmpty() {
    return first == null;
  }

  /** A copy, newest first, which the caller may change or walk while the list changes. */
  public List<T> toList() {
    List<T> members = new ArrayList<>();
    for (T member = first; member != null; member = links(member).next) {
      members.add(member);
    }
    return members;
  }

  private Node<T> links(T member) {
    return member;
  }
}
