// The parameters in the tuning panel, on their way from the player's edits to the server.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/replica/tuning_client.h"
#include "common/content/toml/field_tree.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {

class VehicleEditBuffer {
 public:
  // Takes these parameters, unless they are only its own edits coming back from the server.
  // Returns whether it did.
  bool follow(const VehicleParams& params);

  // Call `commit` after changing them.
  FieldNode& fields() { return fields_; }
  // As `follow` last took them.
  FieldNode& original() { return original_; }
  // Reads the fields as a file would be read. If they are sound, they are due to be sent.
  void commit();
  // To the parameters that `follow` last took.
  void revert();
  void send_pending(TuningClient& tuning_client, VehicleId vehicle);

  bool edited() const { return edited_; }
  // What the last `commit` gave, until it is sent.
  const std::optional<VehicleParams>& unsent() const { return pending_; }
  // Why the fields cannot be used: a line for each, which starts with its key.
  const std::vector<std::string>& problems() const { return problems_; }
  // Writes a new file in the folder, and returns its path. The vehicle in it is named for its
  // number, as in "Sedan #2". It gets the [model] table of `source`, the vehicle's own file, if
  // that is known. Throws std::runtime_error.
  std::string save(const std::string& folder, const std::string& source = "") const;

 private:
  std::string file_text(const std::string& name, const std::string& source) const;

  FieldNode original_;
  FieldNode fields_;
  std::string name_;
  bool has_look_ = false;
  bool edited_ = false;
  std::vector<std::string> problems_;
  std::optional<VehicleParams> pending_;
  std::vector<std::size_t> known_;  // hashes of the version in use, then of those sent since
};

}  // namespace switchback::desktop
