package io.evenkeel.origin.http;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Header fields, in the order in which they came. */
public record Fields(List<Field> all) {
  public Fields {
    all = List.copyOf(all);
  }

  /** The value of each line with this name. */
  public List<String> values(String name) {
    List<String> values = new ArrayList<>();
    for (Field field : all) {
      if (field.is(name)) {
        values.add(field.value());
      }
    }
    return values;
  }

  /** The members of a comma-separated list, in lower case. Empty ones are kept. */
  List<String> members(String name) {
    List<String> members = new ArrayList<>();
    for (String value : values(name)) {
      for (String member : value.split(",", -1)) {
        members.add(member.trim().toLowerCase(Locale.ROOT));
      }
    }
    return members;
  }
}
