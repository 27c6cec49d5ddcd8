#include "features/connected_regions.h"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <limits>

#include "core/numeric.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// A stretch of one row with one label. There are far fewer runs than pixels.
struct Run {
  int y;
  int begin;
  int end;
};

using Contact = std::pair<int, int>;

class Pieces {
 public:
  Pieces(FloatView image, const std::vector<Run>& runs) : sets_(runs.size()) {
    for (const Run& run : runs) {
      const int pixels = run.end - run.begin;
      stats_.push_back({pixels, kernels::Sum(image[run.y].subspan(run.begin, pixels))});
    }
  }

  int Of(int run) { return static_cast<int>(sets_.find_set(run)); }
  int pixels(int piece) const { return stats_[piece].pixels; }
  float mean(int piece) const { return stats_[piece].sum / static_cast<float>(pixels(piece)); }

  void Join(int run, int other_run) {
    const int a = Of(run);
    const int b = Of(other_run);
    if (a == b) return;
    sets_.link(a, b);
    stats_[Of(a)] = {stats_[a].pixels + stats_[b].pixels, stats_[a].sum + stats_[b].sum};
  }

 private:
  struct Stats {
    int pixels;
    float sum;
  };
  boost::disjoint_sets_with_storage<> sets_;
  std::vector<Stats> stats_;
};

// Lists the runs, and the pairs of them that touch.
void FindRuns(MatrixView<const int> labels, std::vector<Run>& runs,
              std::vector<Contact>& contacts) {
  int above = 0;  // The first run of the previous row that may still touch one of this row.
  for (int y = 0; y < labels.rows(); ++y) {
    const int first_of_row = Size(runs);
    const std::span<const int> row = labels[y];
    for (int begin = 0, end = 1; begin < Size(row); begin = end++) {
      while (end < Size(row) && row[end] == row[begin]) ++end;
      if (begin > 0) contacts.emplace_back(Size(runs) - 1, Size(runs));
      for (; above < first_of_row && runs[above].begin < end; ++above) {
        contacts.emplace_back(above, Size(runs));
        if (runs[above].end > end) break;
      }
      runs.push_back({y, begin, end});
    }
  }
}

// In each round every small piece joins a neighbour, so their number at least halves.
void AbsorbSmallPieces(int runs, int min_pixels, std::vector<Contact>& contacts, Pieces& pieces) {
  struct Choice {
    float contrast = std::numeric_limits<float>::infinity();
    int piece = -1;
  };
  while (!contacts.empty()) {
    std::vector<Choice> choices(runs);
    std::erase_if(contacts, [&](const Contact& contact) {
      const int a = pieces.Of(contact.first);
      const int b = pieces.Of(contact.second);
      if (a == b || std::min(pieces.pixels(a), pieces.pixels(b)) >= min_pixels) return true;
      const float contrast = std::abs(pieces.mean(a) - pieces.mean(b));
      if (pieces.pixels(a) < min_pixels && contrast < choices[a].contrast)
        choices[a] = {contrast, b};
      if (pieces.pixels(b) < min_pixels && contrast < choices[b].contrast)
        choices[b] = {contrast, a};
      return false;
    });
    for (int piece = 0; piece < runs; ++piece) {
      if (choices[piece].piece >= 0) pieces.Join(piece, choices[piece].piece);
    }
  }
}

}  // namespace

void ConnectRegions(FloatView image, int min_pixels, MatrixView<int> labels) {
  std::vector<Run> runs;
  std::vector<Contact> contacts;
  FindRuns(labels, runs, contacts);
  Pieces pieces(image, runs);
  const auto label_of = [&](int run) { return labels(runs[run].y, runs[run].begin); };
  for (const auto& [a, b] : contacts) {
    if (label_of(a) == label_of(b)) pieces.Join(a, b);
  }
  AbsorbSmallPieces(Size(runs), min_pixels, contacts, pieces);

  std::vector<int> numbers(runs.size(), -1);
  int count = 0;
  for (int i = 0; i < Size(runs); ++i) {
    int& number = numbers[pieces.Of(i)];
    if (number < 0) number = count++;
    std::fill_n(&labels(runs[i].y, runs[i].begin), runs[i].end - runs[i].begin, number);
  }
}

}  // namespace patchlex
