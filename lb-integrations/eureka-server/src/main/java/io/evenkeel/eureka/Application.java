package io.evenkeel.eureka;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.netflix.eureka.server.EnableEurekaServer;

/** A lone Eureka server, whose changes show at once. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableEurekaServer
public final class Application {
  Application() {}

  public static void main(String[] args) {
    SpringApplication.run(Application.class, args);
  }
}
