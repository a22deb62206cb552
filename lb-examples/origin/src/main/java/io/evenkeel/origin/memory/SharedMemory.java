package io.evenkeel.origin.memory;

/** So many bytes, shared among buffers that grow. Any thread may call. */
public final class SharedMemory {
  /** So much is always granted, so that large buffers cannot crowd out ordinary ones. */
  private static final long SMALL = 8 * 1024;

  private long free;

  public SharedMemory(long bytes) {
    free = bytes;
  }

  /** A growing buffer takes twice what it holds, and is copied once; hence only an eighth. */
  public static long eighthOfHeap() {
    return Runtime.getRuntime().maxMemory() / 8;
  }

  /** An empty share. */
  public Share newShare() {
    return new Share();
  }

  /** What one buffer holds. */
  public final class Share {
    private long counted;

    private Share() {}

    /**
     * Sets the share's size. If there is no room, it is emptied in the same step and the caller
     * drops its buffer: buffers that grow together could otherwise all refuse one another.
     */
    public boolean resize(long bytes) {
      long wanted = bytes <= SMALL ? 0 : bytes;
      synchronized (SharedMemory.this) {
        free += counted;
        boolean fits = wanted <= free;
        counted = fits ? wanted : 0;
        free -= counted;
        return fits;
      }
    }

    public void release() {
      resize(0);
    }
  }
}
