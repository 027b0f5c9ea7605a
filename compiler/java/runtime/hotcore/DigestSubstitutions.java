package hotcore;

import java.security.MessageDigestSpi;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.Security;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** {@code MessageDigest} with the JDK's own algorithms, but without their provider. */
final class DigestSubstitutions {
    private static final String TYPE = "MessageDigest";
    private static final String ALIAS = "Alg.Alias." + TYPE + ".";

    private static final class Fresh {
        static final Map<String, MessageDigestSpi> BY_NAME = digests();
    }

    private DigestSubstitutions() {}

    /** Gives the digest and its provider. */
    @Substitute(value = "java.security.Security", within = "java.security." + TYPE)
    static Object[] getImpl(String algorithm, String type, String provider)
            throws NoSuchAlgorithmException, CloneNotSupportedException {
        if (provider != null) {
            throw Failures.outside("a digest of a named provider is outside the subset");
        }
        MessageDigestSpi digest = Fresh.BY_NAME.get(algorithm.toUpperCase(Locale.ROOT));
        if (digest == null) {
            throw new NoSuchAlgorithmException(algorithm + " " + TYPE + " not available");
        }
        return new Object[] {digest.clone(), null};
    }

    @OnHost
    private static Map<String, MessageDigestSpi> digests() {
        Provider provider = Security.getProvider("SUN");
        Map<String, MessageDigestSpi> digests = new TreeMap<>();
        // Sorted, since the shape of the tree gets into the image.
        provider.stringPropertyNames().stream().sorted().forEach(key -> {
            String name = key.startsWith(ALIAS) ? key.substring(ALIAS.length()) : key.substring(key.indexOf('.') + 1);
            Provider.Service service = provider.getService(TYPE, name);
            try {
                if (service != null) {
                    digests.put(name.toUpperCase(Locale.ROOT), (MessageDigestSpi) service.newInstance(null));
                }
            } catch (NoSuchAlgorithmException impossible) {
                throw new IllegalStateException(impossible);
            }
        });
        return digests;
    }
}
