package io.evenkeel.embedding.demo;

/** Runs the example that the one argument names, and prints what happens. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws Exception {
    switch (args.length == 1 ? args[0] : "") {
      case "gateway" -> GatewayDemo.run();
      case "tcp" -> TcpDemo.run();
      case "client" -> ClientDemo.run();
      case "custom" -> CustomDemo.run();
      case "grpc" -> GrpcDemo.run();
      default -> {
        System.err.println("Name one example: gateway, tcp, client, custom or grpc.");
        System.exit(2);
      }
    }
  }
}
