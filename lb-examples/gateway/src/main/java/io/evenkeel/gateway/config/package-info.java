/**
 * From a file to a plan. Either syntax becomes a tree of values that know their lines; the plans
 * feed those to the library's builders, which do the validating, and start nothing until told to.
 */
@NullMarked
package io.evenkeel.gateway.config;

import org.jspecify.annotations.NullMarked;
