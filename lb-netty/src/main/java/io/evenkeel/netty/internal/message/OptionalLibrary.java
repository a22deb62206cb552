package io.evenkeel.netty.internal.message;

/** A library that only some features need, and that an application adds if it uses one. */
public record OptionalLibrary(String artifact, String className) {
  public static final OptionalLibrary RE2J =
      new OptionalLibrary("com.google.re2j:re2j", "com.google.re2j.Pattern");
  public static final OptionalLibrary NIMBUS =
      new OptionalLibrary("com.nimbusds:nimbus-jose-jwt", "com.nimbusds.jwt.SignedJWT");

  /** Call before loading a class that uses the library. */
  public void requireFor(String feature) {
    try {
      Class.forName(className, false, OptionalLibrary.class.getClassLoader());
    } catch (ClassNotFoundException absent) {
      throw new IllegalStateException(feature + " needs the dependency " + artifact, absent);
    }
  }
}
