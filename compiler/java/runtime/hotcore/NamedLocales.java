package hotcore;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.ResourceBundleBasedAdapter;

/**
 * The locales whose bundles an image gets: the root, English, and those whose language and country the program
 * names, through {@code Locale}'s constants or in string constants. Only the build's JVM has this.
 */
final class NamedLocales {
    private static final String LOCALE = "java.util.Locale";
    private static final Pattern MAKER =
            Pattern.compile("java\\.util\\.Locale(\\$Builder.*|\\.(<init>|forLanguageTag))");
    private static final Pattern TAG = Pattern.compile("[a-zA-Z]{2,3}([-_]\\p{Alnum}+)*|\\d{3}");

    private final Set<String> languages = new HashSet<>(Set.of("", "en"));
    private final Set<String> countries = new HashSet<>(Set.of("", "US", LocaleTable.OTHER_COUNTRY));
    private final Set<Locale> all = new HashSet<>();

    NamedLocales() {
        Mentions.MEMBERS.stream().filter(member -> member.matches("java\\.util\\.Locale\\.[A-Z_]+"))
                .map(member -> JdkData.staticField(LOCALE, member.substring(LOCALE.length() + 1)))
                .forEach(constant -> addTag(constant.toString()));
        if (Mentions.MEMBERS.stream().anyMatch(MAKER.asMatchPredicate())) {
            Mentions.TEXTS.stream().filter(TAG.asMatchPredicate()).forEach(this::addTag);
        }
        // The names of zones in Chinese fall back on those of these two countries.
        if (languages.contains("zh")) {
            all.addAll(List.of(Locale.CHINA, Locale.TAIWAN));
        }
        ResourceBundleBasedAdapter cldr =
                (ResourceBundleBasedAdapter) LocaleProviderAdapter.forType(LocaleProviderAdapter.Type.CLDR);
        for (Locale locale : LocaleTable.distinctLocales()) {
            if (languages.contains(locale.getLanguage()) && countries.contains(locale.getCountry())) {
                all.add(locale);
                all.addAll(cldr.getCandidateLocales("", locale));
            }
        }
    }

    boolean contains(Locale locale) {
        return all.contains(locale);
    }

    /** A lone word in capitals is a country. A region that an extension names ends in {@code zzzz}. */
    private void addTag(String tag) {
        String[] words = tag.split("[-_]");
        boolean isCountry = words.length == 1 && tag.equals(tag.toUpperCase(Locale.ROOT));
        if (!isCountry) {
            languages.add(new Locale(words[0]).getLanguage());
        }
        for (int at = isCountry ? 0 : 1; at < words.length; at++) {
            countries.add(words[at].toUpperCase(Locale.ROOT).replace("ZZZZ", ""));
        }
    }
}
