package hotcore;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a static method that the build's own JVM runs, when a class initialiser calls it during the build.
 *
 * <p>It takes strings, classes and ints, and its result is copied into the image. That must be plain data
 * of the JDK's, the same on every machine. Its class is initialised in that JVM, so must call no alias then.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface OnHost {}
