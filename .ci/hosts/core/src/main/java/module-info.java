module host {
  requires io.evenkeel.core;
}
