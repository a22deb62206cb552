package io.evenkeel.springgateway;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Sends every request to the service "orders". No code here knows of Evenkeel. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Application {
  Application() {}

  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }
}
