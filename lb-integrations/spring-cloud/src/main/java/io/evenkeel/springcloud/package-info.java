/**
 * Takes the place of round-robin in Spring Cloud LoadBalancer. Spring Boot sets it up by itself.
 */
@NullMarked
package io.evenkeel.springcloud;

import org.jspecify.annotations.NullMarked;
