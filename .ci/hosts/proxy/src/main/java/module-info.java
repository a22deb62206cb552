module host {
  requires io.evenkeel.netty;
}
