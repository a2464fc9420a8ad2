// Just enough JSON to read the referee's messages, with no copying and no allocation.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

// A cursor on one value in a line of valid JSON. The line must outlive it.
//
// Nothing is read until it is asked for, and each lookup scans its object from the start, so keep
// what a loop needs in a variable. A missing value is false, and reads as "", 0 or an empty array.
class Json {
public:
    Json() = default;
    explicit Json(std::string_view line) : Json(line.data(), line.data() + line.size()) {}

    explicit operator bool() const { return at_ != end_; }

    // A string as it was written: escapes such as \n are not decoded. Moves and squares have none.
    std::string_view text() const {
        if (!starts('"')) return {};
        return {at_ + 1, static_cast<std::size_t>(closing_quote(at_) - at_ - 1)};
    }

    // A whole number. Those of the protocol all fit, and none is negative.
    std::uint32_t number() const {
        std::uint32_t value = 0;
        std::from_chars(at_, end_, value);
        return value;
    }

    // Any number, such as a parameter.
    double real(double if_missing) const { return *this ? std::strtod(at_, nullptr) : if_missing; }

    bool is_true() const { return starts('t'); }

    // An object's field.
    Json operator[](std::string_view name) const {
        for (Json key = first_in('{'); key;) {
            std::string_view text = key.text();
            Json value(text.data() + text.size() + 1, end_);
            if (text == name) return value;
            key = ++value;
        }
        return {};
    }

    // An array's elements, for a range-based loop. A cursor is its own iterator.
    Json begin() const { return first_in('['); }
    Json end() const { return {end_, end_}; }
    Json operator*() const { return *this; }
    bool operator!=(const Json& other) const { return at_ != other.at_; }
    Json& operator++() { return *this = Json(past_value(), end_); }

private:
    const char* at_ = nullptr;
    const char* end_ = nullptr;

    // The next value from `at` on, which is missing if its array or object closes first.
    Json(const char* at, const char* end) : at_(at), end_(end) {
        while (at_ != end_ && is_separator(*at_)) ++at_;
        if (at_ != end_ && closes(*at_)) at_ = end_;
    }

    static bool is_separator(char c) { return c == ',' || c == ':' || (c >= '\t' && c <= ' '); }
    static bool opens(char c) { return c == '[' || c == '{'; }
    static bool closes(char c) { return c == ']' || c == '}'; }

    bool starts(char c) const { return at_ != end_ && *at_ == c; }
    Json first_in(char bracket) const { return starts(bracket) ? Json(at_ + 1, end_) : end(); }

    const char* closing_quote(const char* at) const {
        for (++at; at != end_ && *at != '"'; ++at) {
            if (*at == '\\' && at + 1 != end_) ++at;
        }
        return at;
    }

    const char* past_value() const {
        const char* at = at_;
        if (!starts('"') && !starts('[') && !starts('{')) {  // a number, true, false or null
            while (at != end_ && !is_separator(*at) && !closes(*at)) ++at;
            return at;
        }
        for (int depth = 0; at != end_; ++at) {
            if (*at == '"' && (at = closing_quote(at)) == end_) break;
            depth += opens(*at) - closes(*at);
            if (depth == 0) return at + 1;
        }
        return end_;
    }
};
