package host;

import io.evenkeel.springcloud.ServicePools;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestTemplate;

/**
 * Has no web server, Actuator or Micrometer. It prints the home page of the upstream that it is
 * given, by way of a pool.
 */
@SpringBootApplication
public class Main {
  @Bean
  @LoadBalanced
  RestTemplate http() {
    return new RestTemplate();
  }

  public static void main(String[] args) {
    try (ConfigurableApplicationContext application =
        SpringApplication.run(
            Main.class,
            "--spring.main.banner-mode=off",
            "--logging.level.root=off",
            "--spring.cloud.discovery.client.simple.instances.app[0].uri=http://" + args[0])) {
      String page =
          application.getBean(RestTemplate.class).getForObject("http://app/", String.class);
      System.out.print(
          application.getBean(ServicePools.class).byService().containsKey("app")
              ? page
              : "no pool");
    }
  }
}
